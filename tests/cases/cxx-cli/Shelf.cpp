using namespace System;
public ref class Shelf sealed
{
public:
    String^ label;
    property int Count { int get() { return total(); } }
    array<String^>^ Titles(String^% filter)
    {
        for each (String^ title in books)
            keep(title);
        return gcnew array<String^>(0);
    }
};
int after;
