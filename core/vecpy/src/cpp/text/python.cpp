// The Python module $MODULE$. Written by opscope.

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <cstdint>
#include <cstring>

$DECLARATION$

namespace {

using Number = $T$;

// An argument that holds its numbers in a row, such as an array.array or a NumPy array.
class Buffer {
    const char* name;
    Py_buffer view{};

public:
    explicit Buffer(const char* name) : name(name) {}
    Buffer(const Buffer&) = delete;
    ~Buffer() { PyBuffer_Release(&view); }

    Number* data() const { return static_cast<Number*>(view.buf); }
    uint64_t length() const { return view.len / sizeof(Number); }

    bool open(PyObject* object, bool is_output) {
        const int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (is_output ? PyBUF_WRITABLE : 0);
        if (PyObject_GetBuffer(object, &view, flags) != 0) return false;
        const char* format = view.format + std::strspn(view.format, "@=<");
        if (view.itemsize == sizeof(Number) && std::strlen(format) == 1 && std::strchr("$FORMATS$", *format)) return true;
        PyErr_Format(PyExc_TypeError, "%s must hold 32-bit $TYPE$ values, not '%s'", name, view.format);
        return false;
    }

    bool holds(unsigned long long expected) const {
        const unsigned long long found = length();
        if (found != expected) PyErr_Format(PyExc_ValueError, "%s has %llu values, but needs %llu", name, found, expected);
        return found == expected;
    }
};

$READ$
PyObject* call(PyObject*, PyObject* tuple) {
    if (PyTuple_GET_SIZE(tuple) != $COUNT$) {
        return PyErr_Format(PyExc_TypeError, "%s takes $COUNT$ arguments, not %zd", $NAME$, PyTuple_GET_SIZE(tuple));
    }
    PyObject** objects = PySequence_Fast_ITEMS(tuple);
    $ARGUMENTS$
    const uint64_t N = $N$;
    $CHECKS$
    bool has_run;
    Py_BEGIN_ALLOW_THREADS
    has_run = $ENTRY$($CALL$, N);
    Py_END_ALLOW_THREADS
    return PyBool_FromLong(has_run);
}

PyMethodDef methods[] = {{$NAME$, call, METH_VARARGS, $DOC$}, {}};
PyModuleDef definition = {PyModuleDef_HEAD_INIT, "$MODULE$", nullptr, -1, methods, nullptr, nullptr, nullptr, nullptr};

} // namespace

PyMODINIT_FUNC PyInit_$MODULE$() { return PyModule_Create(&definition); }
