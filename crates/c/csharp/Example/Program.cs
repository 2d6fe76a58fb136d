// A character crouches into a tunnel, stands up beyond it, and chains a kick onto a punch.

using System;
using Surefoot;

const double Dt = 1.0 / 60.0;

using var world = new World();
using var floor = Shape.Box(new(-4, -1, -4), new(4, 0, 12));
using var roof = Shape.Box(new(-4, 1.25, 2), new(4, 3, 5));
world.Add(floor);
world.Add(roof);

using var def = CharacterDef.Mannequin();
var hero = world.Spawn(def, new(0, 0, 0));

hero.Move(0, 1.5);
hero.Crouch();
Run(2);
hero.Crouch(false);
Run(3);
hero.Move(0, 0);
hero.Play("Punch");
Run(3);

// To draw it, skin its mesh with these matrices, and put that at `Position`, turned by `Yaw`.
using var pose = new Pose();
pose.Write(hero);
Console.WriteLine($"{pose.JointCount} joints, at z = {pose.Position.Z:F1}");

void Run(double seconds)
{
    for (int tick = 0; tick < (int)(seconds / Dt); tick++)
    {
        world.Tick(Dt, OnEvent);
    }
}

// It is called inside the tick, so no frame of idling comes between the two clips.
void OnEvent(Event heard)
{
    if (heard.Kind == EventKind.StanceBlocked)
    {
        Console.WriteLine($"no room to {heard.Name}");
    }
    else if (heard.Kind == EventKind.StanceChanged)
    {
        Console.WriteLine($"stance: {heard.Name}");
    }
    else if (heard.Kind == EventKind.ClipFinished)
    {
        Console.WriteLine($"finished: {heard.ClipName}");
        if (heard.ClipName == "Punch")
        {
            world[heard.Character].Play("Kick");
        }
    }
}
