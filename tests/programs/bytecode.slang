// A stack machine whose errors are thrown, and whose bookkeeping is deferred.
//TEST_INPUT: set code = ubuffer(data=[0x0100 0x0001 0x0004 0x0B06 0x0004 0x0207 0x0003 0x0108 0x0102 0x0002 0x0205 0x0009 0x000A], stride=4)
import support.containers;

ByteAddressBuffer code;

enum Opcode : uint8_t
{
    Push,
    Argument,
    Decrement,
    Multiply,
    Duplicate,
    Jump,
    JumpIfZero,
    Fetch,
    Put,
    Drop,
    Halt,
}

enum Trap
{
    Underflow = 1,
    Overflow,
    OutOfFuel,
}

struct Instruction
{
    uint opcode : 8;
    uint operand : 8;
    uint unused : 16;
}

struct Machine
{
    Stack<int, 8> stack;
    int fuel;
    int deepest;

    [mutating] int pop() throws Trap
    {
        if (let top = stack.pop())
            return top;
        throw Trap.Underflow;
    }

    static int product(int left, int right) throws Trap
    {
        if (left * right > 500)
            throw Trap.Overflow;
        return left * right;
    }

    [mutating] int run(int argument) throws Trap
    {
        uint position = 0;
    execution:
        for (;;)
        {
            defer deepest = max(deepest, stack.count);
            if (fuel-- == 0)
                throw Trap.OutOfFuel;
            let instruction = reinterpret<Instruction>(code.Load(4 * position++));
            int operand = int(instruction.operand);
            switch (Opcode(instruction.opcode))
            {
            case Opcode.Argument:
                operand = argument;
            case Opcode.Push:
                stack.push(operand);
                break;
            case Opcode.Decrement:
                stack[stack.count - 1] -= operand;
                break;
            case Opcode.Multiply:
            {
                int right = try pop();
                int left = try pop();
                int value = try product(left, right);
                stack.push(value);
                break;
            }
            case Opcode.Duplicate:
            case Opcode.Fetch:
                stack.push(stack[stack.count - 1 - operand]);
                break;
            case Opcode.Put:
            {
                int top = try pop();
                stack[stack.count - 1 - operand] = top;
                break;
            }
            case Opcode.JumpIfZero:
            {
                int top = try pop();
                if (top != 0)
                    continue;
            }
            case Opcode.Jump:
                position = operand;
                break;
            case Opcode.Drop:
                try pop();
                break;
            default:
                break execution;
            }
        }
        return try pop();
    }
}

// The code computes the factorial of its argument.
//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    var machine = Machine(Stack<int, 8>(), id == 2 ? 10 : 200, 0);
    do
    {
        int value = try machine.run(id);
        result[id] = value + 0.125 * machine.deepest;
    }
    catch (trap: Trap)
    {
        result[id] = -int(trap);
    }
    // expect result: 1.375 1.5 -3 6.5 24.5 120.5 -2 -2
}
