enum Fault { Late }
int risky() throws Fault { throw Fault.Late; }

int run(int x)
{
    break;               // error: E30003
    switch (x)
    {
    case 1: continue;    // error: E30004
    case 2 - 1: break;   // error: E30605
    }
    defer { return 1; }  // error: E30110
    int a = risky();     // error: E30094 write `try`
    int b = try risky(); // error: E30093 nothing catches
    return;              // error: E30006
}
