namespace Surefoot;

/// <summary>What a level check has found. On a large level that takes seconds.</summary>
/// <param name="world">Whose level.</param>
/// <param name="def">For which kind of character.</param>
/// <param name="from">Where that starts.</param>
public sealed class Survey(World world, CharacterDef def, Vec3 from) : Resource(Create(world, def, from), Native.sf_survey_free)
{
    /// <summary>Leaks, then traps, then near misses; and of each, the largest first.</summary>
    public Finding[] GetFindings()
    {
        Native.SurveyFindings(this, out var findings, out var count);
        return Native.Read<Finding>(findings, count);
    }

    /// <summary>Each place that can be reached.</summary>
    public Patch[] GetPatches()
    {
        Native.SurveyPatches(this, out var patches, out var count);
        return Native.Read<Patch>(patches, count);
    }

    private static ulong Create(World world, CharacterDef def, Vec3 from)
    {
        Native.SurveyNew(world, def, from, out var bits);
        return bits;
    }
}
