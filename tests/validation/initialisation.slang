// Only what is wrong on every path is reported.
float unset()
{
    float sum;
    return sum + 1;                 // warning: E41016
}

float setLater(int count)
{
    float previous;
    float total = 0;
    for (int i = 0; i < count; i++)
    {
        if (i > 0)
            total += previous;
        previous = i;
    }
    return total;
}

void split(float x, out float high)
{
    if (x < 0)
        return;                     // warning: E41018
    high = x;
}

int pick(bool flag)                 // warning: E41010
{
    if (flag)
        return 1;
}
