void generate(int value)
{
    int result;
    __ push(value);
    __ Ret();
    emit changed(value);
    SIGNAL_OUT finished();
    Py_BEGIN_THREADS
    result = run();
    end_section
    use(result);
    string title(value);
    show(title);
    scoped_lock holder(value);
    g_autoptr(GError) error = NULL;
    table_t(str) *rows = make(error);
    LongTypeName
        wrapped(value);
}
