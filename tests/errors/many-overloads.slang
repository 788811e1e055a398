// Clashes and ambiguous calls are found among overloads that are many enough to be indexed.
#define KIND(N) struct Kind##N { int value; } int pick(Kind##N kind) { return N; }
KIND(1) KIND(2) KIND(3) KIND(4) KIND(5) KIND(6) KIND(7) KIND(8) KIND(9)
KIND(10) KIND(11) KIND(12) KIND(13) KIND(14) KIND(15) KIND(16) KIND(17) KIND(18)

int pick(Kind5 again) { return 0; } // error: E30201
int pick(Kind6 kind, int extra = 0) { return 0; }

int use() { return pick(Kind6(0)); } // error: E39999
