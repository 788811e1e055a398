// Wave operations see exactly the lanes that took the same path, through every kind of exit.
// targets: cuda hlsl glsl
// cuda lacks: __activemask
RWStructuredBuffer<uint> branch;
RWStructuredBuffer<uint> loop;
RWStructuredBuffer<uint> cases;
RWStructuredBuffer<uint> late;

uint lanes() { return WaveActiveCountBits(true); }

uint unlessSmall(uint id)
{
    for (uint i = 0; i < 2; i++)
    {
        if (id == i) return 0;
    }
    return lanes();
}

[numthreads(8, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    branch[id] = id < 3 ? lanes() : WaveActiveSum(id); // expect branch: 3 3 3 25 25 25 25 25

    for (uint round = 0;; round++)
    {
        if (round == id / 2) break;
        if (id == 7) continue;
        loop[id] += lanes();
    }
    // expect loop: 0 0 5 5 8 8 9 0

    switch (id % 4)
    {
    case 0:
        cases[id] = lanes();
        break;
    case 1:
        if (id > 4) return;
    default:
        cases[id] = lanes() * 10;
    }
    // expect cases: 2 50 50 50 2 0 50 50

    late[id] = unlessSmall(id) * 10 + lanes(); // expect late: 7 7 57 57 57 0 57 57
}
