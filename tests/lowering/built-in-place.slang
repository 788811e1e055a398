// A result that cannot be copied may be built piece by piece, starting in any branch.
RWStructuredBuffer<int> result;

[__NonCopyableType]
struct Ticket { int row; int seat; }

Ticket issue(int number)
{
    if (number < 10) __return_val.row = 1;
    else __return_val.row = 2;
    __return_val.seat = number % 10;
}

[numthreads(1, 1, 1)]
void main()
{
    let ticket = issue(result[0] + 14);
    result[0] = ticket.row * 100 + ticket.seat; // expect result: 204
}
