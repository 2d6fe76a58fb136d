using System.Collections.Generic;

namespace Surefoot;

/// <summary>A box, a bar or a mesh, for any number of objects and movers to share. They outlive it.</summary>
public sealed class Shape : Resource
{
    private Shape(ulong bits) : base(bits, Native.sf_shape_free) { }

    /// <summary>A solid box.</summary>
    public static Shape Box(Vec3 min, Vec3 max)
    {
        Native.ShapeBox(new(min, max), out var bits);
        return new(bits);
    }

    /// <summary>A bar to hang from.</summary>
    public static Shape Bar(Vec3 from, Vec3 to, double thickness = 0.05)
    {
        Native.ShapeBar(from, to, thickness, out var bits);
        return new(bits);
    }

    /// <summary>Any triangles, with three indices for each.</summary>
    public static Shape Mesh(Vec3[] vertices, uint[] indices)
    {
        Native.ShapeMesh(vertices, (nuint)vertices.Length, indices, (nuint)indices.Length, out var bits);
        return new(bits);
    }

    /// <summary>The triangles of a file, which is read as by <see cref="CharacterDef.Load"/>.</summary>
    public static Shape Load(string path, IReadOnlyDictionary<string, byte[]>? files = null) =>
        new(Native.Load(files, (all, count, out bits) => Native.ShapeLoad(path, all, count, out bits)));
}

/// <summary>A lift, a door or a turntable.</summary>
public readonly record struct Mover(World World, MoverId Id)
{
    /// <summary>Has it go on at a velocity in m/s, and spin at radians a second about that axis.</summary>
    public void SetVelocity(Vec3 velocity, Vec3 spin = default) => Native.MoverSetVelocity(World, Id, velocity, spin);

    /// <summary>Has it reach a target in the next tick.</summary>
    public void MoveTo(Placement target) => Native.MoverMoveTo(World, Id, target);

    /// <summary>Sets its pace along its path: 0 holds it, and -1 sends it back.</summary>
    public void SetRate(double rate) => Native.MoverSetRate(World, Id, rate);

    /// <summary>Replaces the ladders and the water that it carries, in its own frame.</summary>
    public void SetZones(params Zone[] zones) => Native.MoverSetZones(World, Id, zones, (nuint)zones.Length);

    /// <summary>Takes it out of its world.</summary>
    public void Remove() => Native.MoverRemove(World, Id);

    /// <summary>Where to draw it, with <paramref name="alpha"/> as for <see cref="Pose.Write"/>.</summary>
    public Placement GetPlacement(double alpha = 1)
    {
        Native.MoverPlacement(World, Id, alpha, out var placement);
        return placement;
    }
}

public sealed partial class World
{
    /// <summary>Puts a shape in the level.</summary>
    public ObjectId Add(Shape shape, ObjectOptions options = default)
    {
        Native.ObjectAdd(this, shape, options, out var id);
        return id;
    }

    /// <summary>Adds a ladder or water.</summary>
    public ZoneId Add(Zone zone)
    {
        Native.ZoneAdd(this, zone, out var id);
        return id;
    }

    /// <summary>Adds a mover. It follows its path; with none, it waits for orders.</summary>
    public Mover AddMover(Shape shape, PathKey[]? path = null, MoverOptions options = default, ObjectOptions solid = default)
    {
        Native.MoverAdd(this, shape, solid, options, path ?? [], (nuint)(path?.Length ?? 0), out var id);
        return new(this, id);
    }

    /// <summary>Adds a box that sends events as cores on the layers of a mask enter and leave it; 0 is all.</summary>
    public TriggerId AddTrigger(Box bounds, Placement placement = default, uint mask = 0)
    {
        Native.TriggerAddBox(this, bounds, placement, mask, out var id);
        return id;
    }

    /// <summary>The same for a sphere.</summary>
    public TriggerId AddTrigger(Vec3 center, double radius, uint mask = 0)
    {
        Native.TriggerAddSphere(this, center, radius, mask, out var id);
        return id;
    }

    /// <summary>Takes an object out again.</summary>
    public void Remove(ObjectId id) => Native.ObjectRemove(this, id);

    /// <summary>Takes a zone out again.</summary>
    public void Remove(ZoneId id) => Native.ZoneRemove(this, id);

    /// <summary>Takes a trigger out again.</summary>
    public void Remove(TriggerId id) => Native.TriggerRemove(this, id);

    /// <summary>Replaces its terrain. The heights are in rows along X, which follow each other along Z.</summary>
    public void SetTerrain(Vec3 origin, double tile, double[] heights, int columns) =>
        Native.WorldSetTerrain(this, origin, tile, heights, (nuint)heights.Length, (nuint)columns);

    /// <summary>Sets how well feet hold on a surface: 1 is as usual, and ice has about 0.1.</summary>
    public void SetGrip(ushort surface, double grip) => Native.WorldSetGrip(this, surface, grip);
}
