bool read_number(PyObject* object, Number& number) {
    number = Number(PyFloat_AsDouble(object));
    return !PyErr_Occurred();
}
