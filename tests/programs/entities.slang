// Components stored as raw words, and systems that are made from type ids at run time.
// flags: -conformance Regenerate:ISystem=0 -conformance Poison:ISystem=1 -conformance Move:ISystem=2
//TEST_INPUT: set schedule = ubuffer(data=[2 0.5 -0.25 0  1 3 2 0  0 1.5 20.0 0  1 1 1 0], stride=16)
struct Status
{
    uint poisoned : 1;
    uint level : 5;
    int morale : 6;
    uint turns : 12;
}

struct Body
{
    float2 position;
    float health;
}

struct Entity : Body
{
    Status status;

    property bool alive { get { return health > 0; } }
}

[anyValueSize(12)]
interface ISystem
{
    void update(inout Entity entity);
}

export struct Regenerate : ISystem
{
    float rate;
    float most;

    void update(inout Entity entity)
    {
        if (entity.status.poisoned == 0)
            entity.health = min(entity.health + rate * entity.status.level, most);
        entity.status.poisoned = 0;
    }
}

export struct Poison : ISystem
{
    int damage;
    uint reach;

    void update(inout Entity entity)
    {
        if (length(entity.position) > reach)
            return;
        entity.health -= damage;
        entity.status.poisoned = 1;
        entity.status.morale -= 5;
    }
}

export struct Move : ISystem
{
    float2 velocity;

    void update(inout Entity entity) { entity.position += entity.status.morale < 0 ? -velocity : velocity; }
}

struct Record
{
    uint type;
    uint words[3];
}

StructuredBuffer<Record> schedule;

struct Snapshot
{
    uint words[4];
}

// Runs one turn, and takes it back if the entity would not survive it.
bool tryTurn(inout Entity entity)
{
    let saved = reinterpret<Snapshot>(entity);
    defer
    {
        entity.status.turns++;
    }
    for (uint i = 0; i < 4; i++)
    {
        createDynamicObject<ISystem, uint[3]>(schedule[i].type, schedule[i].words).update(entity);
        if (!entity.alive)
        {
            entity = reinterpret<Entity>(saved);
            return false;
        }
    }
    return true;
}

//TEST_INPUT: set result = out ubuffer(stride=4, count=8)
RWStructuredBuffer<float> result;

[numthreads(8, 1, 1)]
void computeMain(uint id: SV_DispatchThreadID)
{
    Entity entity;
    entity.position = float2(0.6 * id - 2.6, 0.1);
    entity.health = 7;
    entity.status = {};
    entity.status.level = id;
    entity.status.morale = 4;
    int undone = 0;
    for (int turn = 0; turn < 5; turn++)
        undone += int(!tryTurn(entity));
    result[id] = entity.health + entity.position.x + entity.status.morale + 10 * undone + entity.status.turns;
    // expect result: 4.9 10.5 41.1 41.7 42.3 42.9 31 33.1
}
