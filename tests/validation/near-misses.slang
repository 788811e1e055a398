// A member with the right name does not meet a requirement if it promises something else.

interface IFill { void fill(out int value); }
struct Reader : IFill { void fill(int value) {} } // error: E38108 direction

interface IReset { void reset(); }
struct Counter : IReset { int reset() { return 0; } } // error: E38106 `void`

interface ISized { static const int size; }
struct Loose : ISized
{
    static int size = 4; // error: E38105 static const int
}

interface ILevel { property level : int { get; set; } }
struct Gauge : ILevel
{
    property level : int { get { return 1; } } // error: E38105
}

struct Child<T> : T {} // error: E30811 generic parameter
