bool read_number(PyObject* object, Number& number) {
    const long long whole = PyLong_AsLongLong(object);
    number = Number(whole);
    if (!PyErr_Occurred() && number != whole) PyErr_Format(PyExc_OverflowError, "%lld is not a uint32", whole);
    return !PyErr_Occurred();
}
