// A generic's own parameter list.
struct Point { int x; };
interface IPair<T> {};

void scaled<let factor : float>() {}     // error: E30624
void bounded<T : Point>() {}             // error: E30401
void early<P : IPair<T>, T>() {}         // error: E30117 where
void late<P, T>() where P : IPair<T> {}
void trailing<each T, U>() {}            // error: E30522
void ahead<A = B, B = int>() {}          // error: E30122

float plain(float x) { return x; }
float slope() { return fwd_diff(plain)(diffPair(1.0, 1.0)).d; } // error: E30027 [Differentiable]
