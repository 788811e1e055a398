// What may be inherited, extended, overridden and declared twice.
struct Base { int id; };
interface IShape : Base {};              // error: E30810
enum Tint : float { Red };               // error: E32000
struct Chain { Link next; };
struct Link { Chain rest[2]; };          // error: E41001

interface INamed { int name() { return 0; } };
struct Quiet : INamed
{
    int name() { return 1; }             // error: E30853 override
    int size;
    float size;                          // error: E30200
};

extension INamed {}                      // error: E30852 extension<T : INamed> T

int twice(int x) { return x; }
int twice(int y) { return y; }           // error: E30201
