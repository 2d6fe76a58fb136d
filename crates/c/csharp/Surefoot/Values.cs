using System.Numerics;

namespace Surefoot;

public partial record struct Vec3
{
    /// <summary>From its parts.</summary>
    public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

    /// <summary>Loses nothing.</summary>
    public static implicit operator Vec3(Vector3 vector) => new(vector.X, vector.Y, vector.Z);

    /// <summary>Rounds it.</summary>
    public static explicit operator Vector3(Vec3 vector) => new((float)vector.X, (float)vector.Y, (float)vector.Z);
}

public partial record struct Box
{
    /// <summary>From its corners.</summary>
    public Box(Vec3 min, Vec3 max) => (Min, Max) = (min, max);
}

public partial record struct Placement
{
    /// <summary>From its parts.</summary>
    public Placement(Vec3 position, Vec3 rotation = default) => (Position, Rotation) = (position, rotation);
}
