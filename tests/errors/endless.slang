// Definitions that never end are refused at a limit, and not by running out of stack or time.
struct Count<let N : int> { static const int value = Count<N + 1>.value; } // error: E39998

static const int first = second; // error: E39999 depends on itself
static const int second = first;
