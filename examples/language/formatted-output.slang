// Printing
//
// printf works inside a kernel, with C's widths and precisions.

import playground;
import printing;

[shader("compute")]
[numthreads(1, 1, 1)]
[playground::CALL(1, 1, 1)]
void table()
{
    printf("%2s %6s %8s\n", "n", "2^n", "sqrt(n)");
    for (int n = 1; n <= 5; n++)
        printf("%2d %6u %8.4f\n", n, 1u << n, sqrt(float(n)));
}
