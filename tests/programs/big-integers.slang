// Integers of any number of limbs, and modular arithmetic behind a generic interface.
struct Wide<let LIMBS : int>
{
    uint limbs[LIMBS];

    __init(uint64_t value)
    {
        for (int i = 0; i < LIMBS; i++)
        {
            limbs[i] = uint(value);
            value >>= 32;
        }
    }

    Wide<LIMBS + OTHER> times<let OTHER : int>(Wide<OTHER> other)
    {
        var product = Wide<LIMBS + OTHER>(0);
        for (int i = 0; i < LIMBS; i++)
        {
            uint64_t carry = 0;
            for (int j = 0; j < OTHER; j++)
            {
                carry += uint64_t(limbs[i]) * other.limbs[j] + product.limbs[i + j];
                product.limbs[i + j] = uint(carry);
                carry >>= 32;
            }
            product.limbs[i + OTHER] = uint(carry);
        }
        return product;
    }

    // Divides in place, and gives the remainder.
    [mutating] uint divide(uint divisor)
    {
        uint64_t rest = 0;
        for (int i = LIMBS; i-- > 0;)
        {
            rest = rest << 32 | limbs[i];
            limbs[i] = uint(rest / divisor);
            rest %= divisor;
        }
        return uint(rest);
    }

    property bool isZero
    {
        get
        {
            uint bits = 0;
            for (int i = 0; i < LIMBS; i++)
                bits |= limbs[i];
            return bits == 0;
        }
    }
}

interface IGroup<Element>
{
    Element one();
    Element multiply(Element a, Element b);
}

struct Residues<T : __BuiltinIntegerType> : IGroup<T>
{
    T modulus;

    T one() { return T(1); }

    T multiply(T a, T b) { return a * b % modulus; }
}

struct Recurrences : IGroup<int2x2>
{
    int2x2 one() { return int2x2(1, 0, 0, 1); }

    int2x2 multiply(int2x2 a, int2x2 b) { return mul(a, b) % 1009; }
}

Element power<Element, G : IGroup<Element>>(G group, Element base, uint exponent)
{
    Element value = group.one();
    for (; exponent != 0; exponent >>= 1)
    {
        if ((exponent & 1) != 0)
            value = group.multiply(value, base);
        base = group.multiply(base, base);
    }
    return value;
}

uint digitSum<let LIMBS : int>(Wide<LIMBS> value)
{
    uint sum = 0;
    while (!value.isZero)
        sum += value.divide(10);
    return sum;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    let large = Wide<2>(0xFEDCBA9876543210ull + id);
    uint digits = digitSum(large.times(large).times(Wide<1>(1000003)));
    int64_t residue = power(Residues<int64_t>(1000000007), int64_t(-3), 1000 + id) % 100;
    uint16_t small = power(Residues<uint16_t>(uint16_t(251)), uint16_t(7), 40 + id);
    int fibonacci = power(Recurrences(), int2x2(1, 1, 1, 0), 90 + id)[0][1];
    result[id] = float(digits) + float(residue) + float(small) + fibonacci;
    // expect result: 1170 421 1293 440 371 527 790 936
}
