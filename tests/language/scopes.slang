// Namespaces, modules, and declarations inside a function.
import support.shapes;

RWStructuredBuffer<int> result;

namespace outer
{
    int which() { return 1; }
    namespace inner
    {
        int which() { return 2; }
        int ask() { return which() * 10 + outer::which(); }
    }
}
namespace outer { static const int reopened = 6; }

export static const int quality = 9;
export struct Outline : IShape = Square;

int next()
{
    static int calls = 0;
    return ++calls;
}

[numthreads(1, 1, 1)]
void main()
{
    using namespace outer;
    const int count = 3;
    struct Local { int values[count]; }
    typealias Alias = Local;
    Alias local = { 1, 2, 3 };
    next();
    result[0] = inner::ask();    // expect result: 21
    result[1] = reopened;        // expect result: 6
    result[2] = local.values[2]; // expect result: 3
    result[3] = next();          // expect result: 2
    result[4] = detail();        // expect result: 36
}
