int first(int a)
{
    int b = a + ; // error: E20002 expected an expression
    return a
} // error: E20001 the `;` belongs after this

int second(int a)
{
    if (a > 1 { return 1; } // error: E20001 expected `)`
    return a – 1; // error: E10000 dash
}
