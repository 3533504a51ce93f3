int module = 1;
int import(int value);
