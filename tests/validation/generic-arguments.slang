// Each way in which generic arguments can fail to fit has a code of its own.

struct Box<T> {}
struct Row<let N : int> {}
struct Plain {}
void same<T>(T a, T b) {}
void exact<T>(T value) where T == int {}
void first<each T>(expand each T values) { __first(values); } // error: E30412
void maybe<each T>() where optional countof(T) == 1 {} // error: E30434
struct Outer<each T> { void inner<U>() where nonempty(T) {} } // error: E30416

void use(Plain plain)
{
    Box<int, int> many; // error: E39999
    Box<3> number; // error: E30060
    Row<float> type; // error: E30019
    same(1, plain); // error: E30442 both `int` and `Plain`
    exact(plain); // error: E30440
    exact<float>(1.0); // error: E38029
}
