// A derivative takes and gives exactly what its function's would.

[BackwardDerivative(backByValue)] // error: E31149 `inout`
float square(float x) { return x * x; }
void backByValue(DifferentialPair<float> x, float gradient) {}

[ForwardDerivative(forwardWithoutPair)]
float cube(float x) { return x * x * x; }
float forwardWithoutPair(DifferentialPair<float> x) { return x.p; } // error: E38106

[BackwardDerivative(backWithoutGradient)] // error: E39999
float halve(float x) { return x / 2.0; }
void backWithoutGradient(inout DifferentialPair<float> x) {}
