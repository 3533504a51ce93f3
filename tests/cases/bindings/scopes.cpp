int log(int level);

template <class T> int run(T value, const Buffer &buffer)
{
    int log = 0;
    log::Reader reader(value, &log);
    const detail::buffer<char> &view = buffer;
    for (auto &[key, value] : value)
        use(key, value);
    use(key, other.value);
    auto twice = [factor = log](T value) -> T { return value * factor; };
    if (auto *found = cast<T>(value))
        use(found);
    else if (Item *next = get())
        use(found, next);
    while (log && value) {
    }
    return found;
}
