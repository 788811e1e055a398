// A hash of all that the thread has seen, in order.
static uint trace;
void note(uint value) { trace = trace * 31u + value; }
bool noted(bool value) { note(value ? 3u : 5u); return value; }

interface IStep
{
    uint peek(uint salt);
    [mutating] int advance(int by);
}

int twice<T : IStep>(inout T state, int by) { return state.advance(state.advance(by)); }
uint peekAny(IStep state, int by, uint salt) { IStep copy = state; copy.advance(by); return copy.peek(salt) ^ state.peek(1u); }
IStep oneOf<A : IStep, B : IStep>(bool first, A a, B b) { if (first) return a; return b; }
T either<T>(bool first, T a, T b) { if (first) return a; return b; }
T exchange<T>(inout T place, T value) { let old = place; place = value; return old; }
T last<T, let N : int>(T items[N]) { return items[N - 1]; }

struct Both<A : IStep, B : IStep> : IStep
{
    A a;
    B b;
    uint peek(uint salt) { return a.peek(b.peek(salt)); }
    [mutating] int advance(int by) { return by > 0 ? a.advance(by) : twice(b, by); }
}
