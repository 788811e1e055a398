module shapes;

public interface IShape { static int corners(); }
public struct Square : IShape { public static int corners() { return 4; } }

extern static const int quality = 1;
extern struct Outline : IShape;

int hidden() { return quality * Outline.corners(); }
public int detail() { return hidden(); }
