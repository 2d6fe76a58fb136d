using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Surefoot;

/// <summary>A level, and all that is in it. One thread may use it at a time.</summary>
public sealed partial class World : Resource
{
    /// <summary>An empty one.</summary>
    public World() : this(Empty()) { }

    private World(ulong bits) : base(bits, Native.sf_world_free) { }

    /// <summary>The character that an event or a cast names.</summary>
    public Character this[CharacterId id] => new(this, id);

    /// <summary>The world of a scenario file. Only <see cref="StepScenario"/> changes it.</summary>
    public static World StartScenario(string path, IReadOnlyDictionary<string, byte[]>? files = null) =>
        new(Native.Load(files, (all, count, out bits) => Native.ScenarioStart(path, all, count, out bits)));

    /// <summary>Runs its scenario's next tick. Returns false if that is over.</summary>
    public bool StepScenario()
    {
        Native.ScenarioStep(this, out bool hasTicked);
        return hasTicked;
    }

    /// <summary>Adds a character, with its feet at a position.</summary>
    public Character Spawn(CharacterDef def, Vec3 position)
    {
        Native.CharacterSpawn(this, def, position, out var id);
        return this[id];
    }

    /// <summary>All its characters.</summary>
    public Character[] GetCharacters()
    {
        Native.WorldCharacters(this, out var ids, out var count);
        return Array.ConvertAll(Native.Read<CharacterId>(ids, count), id => this[id]);
    }

    /// <summary>
    /// Advances it. The listener hears each event inside the tick, and may give orders to that event's character.
    /// If it throws, the tick is still finished and all its events heard; then the first exception is thrown again.
    /// </summary>
    public void Tick(double dt, Action<Event>? listener = null)
    {
        ExceptionDispatchInfo? thrown = null;
        Listener? hear = listener is null ? null : (_, heard) =>
        {
            try
            {
                listener(Marshal.PtrToStructure<Event>(heard));
            }
            catch (Exception exception)
            {
                // It must not unwind through the library.
                thrown ??= ExceptionDispatchInfo.Capture(exception);
            }
        };
        Native.WorldTick(this, dt, hear, IntPtr.Zero);
        thrown?.Throw();
    }

    /// <summary>The events of its last tick.</summary>
    public Event[] GetEvents()
    {
        Native.WorldEvents(this, out var events, out var count);
        return Native.Read<Event>(events, count);
    }

    /// <summary>A hash of all its state, which is the same on every machine and in every language.</summary>
    public ulong GetStateHash()
    {
        Native.WorldHash(this, out ulong hash);
        return hash;
    }

    /// <summary>The first thing that a ray meets. It can pass between a character's legs.</summary>
    public Impact? CastRay(Vec3 origin, Vec3 motion, Targets targets = default)
    {
        Native.CastRay(this, origin, motion, targets, out var impact);
        return impact.IsHit ? impact : null;
    }

    /// <summary>The first thing that a moving box meets.</summary>
    public Impact? CastBox(Box bounds, Vec3 motion, Targets targets = default)
    {
        Native.CastBox(this, bounds, motion, targets, out var impact);
        return impact.IsHit ? impact : null;
    }

    /// <summary>The bones that a sphere touches, nearest first.</summary>
    public BoneHit[] BonesInSphere(Vec3 center, double radius, Targets targets = default)
    {
        Native.BonesInSphere(this, center, radius, targets, out var hits, out var count);
        return Native.Read<BoneHit>(hits, count);
    }

    /// <summary>A route that a kind of character can take. If there is none, it throws with the reason.</summary>
    public Waypoint[] FindRoute(CharacterDef def, Vec3 from, Vec3 to)
    {
        Native.RouteFind(this, def, from, to, out var waypoints, out var count);
        return Native.Read<Waypoint>(waypoints, count);
    }

    /// <summary>All its movers. Those of a scenario are in the order of its file.</summary>
    public Mover[] GetMovers()
    {
        Native.WorldMovers(this, out var ids, out var count);
        return Array.ConvertAll(Native.Read<MoverId>(ids, count), id => new Mover(this, id));
    }

    /// <summary>A place on the level's largest floor where the mannequin can stand.</summary>
    public Vec3 FindStandingPlace()
    {
        Native.WorldFindStandingPlace(this, out var place);
        return place;
    }

    /// <summary>Writes it over a snapshot, whose memory is used again; or to a new one.</summary>
    public Snapshot Save(Snapshot? into = null)
    {
        into ??= new Snapshot();
        Native.WorldSave(this, into);
        return into;
    }

    /// <summary>Makes it what it, or any other world, was.</summary>
    public void Restore(Snapshot snapshot) => Native.WorldRestore(this, snapshot);

    private static ulong Empty()
    {
        Native.WorldNew(out var bits);
        return bits;
    }
}
