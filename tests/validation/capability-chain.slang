// The error follows the calls down to what the stage lacks.
// flags: -target hlsl
void cutOut(float alpha) { clip(alpha - 0.5); }

[shader("compute")] [numthreads(1, 1, 1)]
void main() { cutOut(1); } // error: E36107 because of `clip`
