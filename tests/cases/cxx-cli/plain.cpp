int mask(int a, int b)
{
    return a ^ b;
}
