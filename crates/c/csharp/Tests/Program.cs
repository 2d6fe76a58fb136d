// Tests the wrapper. Then it prints for each scenario what `crates/hashes` does.
// Its arguments are the mannequin's file, and the scenarios.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Surefoot;

const double Dt = 1.0 / 60.0;

using var def = CharacterDef.Load("héros.toml", new Dictionary<string, byte[]>
{
    ["héros.toml"] = "model = 'héros.glb'\nmoves = ['swim']"u8.ToArray(),
    ["héros.glb"] = File.ReadAllBytes(args[0]),
});

EachKindOfValueCrossesWhole();
AnExceptionInAListenerLeavesTheWorldUsable();
MistakesThrowWithTheLibrarysMessage();
foreach (string path in args.Skip(1))
{
    Console.WriteLine($"{HashOf(path):x16} {Path.GetFileNameWithoutExtension(path)}");
}

void EachKindOfValueCrossesWhole()
{
    using var world = Field();
    using var deck = Shape.Mesh([new(-2, 0, -2), new(0, 0, 2), new(2, 0, -2)], [0, 1, 2]);
    var lift = world.AddMover(deck, [new(), new() { Time = 1, Placement = new(new(0, 2, 0)) }],
        new() { OnCrush = "go_on", IsSmooth = true }, new() { Surface = 7 });
    var trigger = world.AddTrigger(new Vec3(0, 3.5, 0), 0.5);
    var hero = world.Spawn(def, new(0, 0.01, 0));
    Expect(Run(world, 90).Any(heard => heard.Trigger == trigger && heard.Character == hero.Id));
    Expect(lift.GetPlacement().Position.Y == 2);
    Expect(hero.GetState() is { Stance: "stand", Mode: "walk", IsGrounded: true, IsDown: false, Action: -1, Position.Y: > 1.99 });

    Expect(world.CastRay(new(0, 9, 0), new(0, -9, 0), new() { Except = hero.Id }) is { Surface: 7 } hit && hit.Mover == lift.Id);
    Expect(world.CastBox(new(new(0, 8, 0), new(1, 9, 1)), new(0, 1, 0)) is null);
    int head = world.BonesInSphere(new(0, 3.8, 0), 0.3)[0].Joint;
    Expect(def.Joints[head].Name == "Head");
    using var pose = new Pose();
    var locals = new Transform[def.Joints.Count];
    pose.Write(hero);
    pose.CopyLocalsTo(def, locals);
    Expect(pose[head].Translation.Y > 1.4 && locals[1].Translation.Y > 0.8 && locals[head].Scale == Vector3.One);

    lift.Remove();
    Expect(Run(world, 90).Any(heard => heard is { Kind: EventKind.Landed, Speed: > 4 }));
    Expect(world.FindRoute(def, new(0, 0, 0), new(3, 0, 0))[^1] is { Stance: "stand", ReachedBy: "walk" });
    using var follower = new Follower(new(3, 0, 0));
    for (int tick = 0; tick < 600 && follower.Steer(hero, Dt) == Progress.Going; tick++)
    {
        world.Tick(Dt);
    }
    Expect(hero.GetState().Position.X > 2.5 && hero.GetFootprints().Length > 0 && world.GetMovers().Length == 0);
    using var kind = hero.GetDef();
    Expect(kind.Body == def.Body && kind.Roles.Any(role => role is { Name: "walk", Speed: > 1 }));
    using var survey = new Survey(world, kind, world.FindStandingPlace());
    Expect(survey.GetFindings()[0].Kind == "leak" && survey.GetPatches().Sum(patch => patch.Area) > 100);

    using var saved = Snapshot.FromBytes(world.Save().ToBytes(), def);
    ulong hash = world.GetStateHash();
    world.Add(new Zone { Kind = "water", Bounds = new(new(-6, 0, -6), new(6, 3, 6)) });
    Expect(Run(world, 30).Any(heard => heard is { Kind: EventKind.ModeEntered, Name: "swim" }));
    world.Restore(saved);
    Expect(world.GetStateHash() == hash && saved.GetNotes().Length == 0);
}

void AnExceptionInAListenerLeavesTheWorldUsable()
{
    using World world = Field(), quiet = Field();
    foreach (var each in new[] { world, quiet })
    {
        each.Spawn(def, new(0, 0, 0)).Play("Punch", new() { Layer = "upper_body", Speed = 2 });
    }
    int thrown = 0;
    for (int tick = 0; tick < 120; tick++)
    {
        quiet.Tick(Dt, _ => { });
        try
        {
            world.Tick(Dt, heard => throw new TimeoutException(heard.ClipName));
        }
        catch (TimeoutException exception)
        {
            thrown += exception.Message == "Punch" ? 1 : 0;
        }
    }
    Expect(thrown > 0 && world.GetStateHash() == quiet.GetStateHash());
}

void MistakesThrowWithTheLibrarysMessage()
{
    var (world, pose) = (Field(), new Pose());
    var hero = world.Spawn(def, new(0, 0, 0));
    Fails(() => hero.Play("Punhc"), Status.UnknownName, "Punch");
    Fails(() => hero.Input("[\"dahs\"]"), Status.Malformed, "`dash`");
    Fails(() => world.SetTerrain(default, 1, [0, 0, 0, 0], -1), Status.InvalidValue, "");
    Fails(() => CharacterDef.Load("ünknown.glb"), Status.Io, "ünknown.glb");
    pose.Write(hero);
    Throws<IndexOutOfRangeException>(() => _ = pose[pose.JointCount]);
    pose.Dispose();
    Throws<ObjectDisposedException>(() => _ = pose[0]);
    hero.Despawn();
    Fails(() => hero.Move(1, 0), Status.StaleHandle, "character");
    world.Dispose();
    world.Dispose();
    Fails(() => world.Tick(Dt), Status.StaleHandle, "world");
}

static ulong HashOf(string scenario)
{
    using var world = World.StartScenario(scenario);
    using var pose = new Pose();
    ulong hash = 0;
    void Add(ulong word) => hash = (BitOperations.RotateLeft(hash, 23) ^ word) * 0x9e3779b97f4a7c15;
    while (world.StepScenario())
    {
        Add(world.GetStateHash());
        foreach (var character in world.GetCharacters())
        {
            pose.Write(character, 0.5);
            var matrices = new Matrix4x4[pose.JointCount];
            pose.CopyTo(matrices);
            foreach (float number in MemoryMarshal.Cast<Matrix4x4, float>(matrices.AsSpan()))
            {
                Add(number == 0 ? 0 : BitConverter.SingleToUInt32Bits(number));
            }
        }
    }
    return hash;
}

static World Field()
{
    var world = new World();
    using var floor = Shape.Box(new(-6, -1, -6), new(6, 0, 6));
    world.Add(floor);
    return world;
}

static List<Event> Run(World world, int ticks)
{
    var events = new List<Event>();
    for (int tick = 0; tick < ticks; tick++)
    {
        world.Tick(Dt);
        events.AddRange(world.GetEvents());
    }
    return events;
}

static void Expect(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
{
    if (!holds)
    {
        throw new InvalidOperationException(what);
    }
}

static T Throws<T>(Action call) where T : Exception
{
    try
    {
        call();
    }
    catch (T exception)
    {
        return exception;
    }
    throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
}

static void Fails(Action call, Status status, string words)
{
    var exception = Throws<SurefootException>(call);
    Expect(exception.Status == status && exception.Message.Contains(words, StringComparison.Ordinal), exception.Message);
}
