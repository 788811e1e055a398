// A derivative needs somewhere to go, and `no_diff` needs a derivative to stop.

static float total;
struct Sample : IDifferentiable { float value; no_diff float weight; }

[Differentiable] void double_(inout float x) { x *= 2.0; }

[Differentiable]
float run(float x)
{
    double_(total); // error: E41025
    no_diff double_(total);
    Sample s = { x, 1.0 };
    s.weight = x; // error: E41031
    return s.value;
}

float plain(float x) { return no_diff sin(x); } // error: E38033
