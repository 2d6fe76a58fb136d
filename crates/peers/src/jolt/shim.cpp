// A crowd of Jolt's virtual characters in a fixed level, behind C functions. Sizes are those of
// Surefoot's default body, in metres.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <vector>

namespace shim {

using namespace JPH;

constexpr float kHalfWidth = 0.25f;
constexpr float kHalfHeight = 0.9f;
constexpr float kStepHeight = 0.3f;
constexpr float kGravity = 9.81f;
// In m/s².
constexpr float kGroundAcceleration = 30.0f;
constexpr float kAirAcceleration = 10.0f;

struct OneLayer final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 1; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer) const override { return BroadPhaseLayer(0); }
};

struct Crowd {
    OneLayer layers;
    ObjectVsBroadPhaseLayerFilter broad_filter;
    ObjectLayerPairFilter pair_filter;
    TempAllocatorImpl scratch{1 << 22};
    PhysicsSystem physics;
    std::vector<Ref<CharacterVirtual>> walkers;

    void add_static(const ShapeSettings &shape, Vec3 position) {
        BodyCreationSettings body(shape.Create().Get(), position, Quat::sIdentity(), EMotionType::Static, 0);
        physics.GetBodyInterface().CreateAndAddBody(body, EActivation::DontActivate);
    }
};

extern "C" {

Crowd *jolt_new() {
    if (Factory::sInstance == nullptr) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    Crowd *crowd = new Crowd();
    crowd->physics.Init(4096, 0, 16, 16, crowd->layers, crowd->broad_filter, crowd->pair_filter);
    return crowd;
}

void jolt_delete(Crowd *crowd) { delete crowd; }

void jolt_add_box(Crowd *crowd, const Float3 *center, const Float3 *half) {
    crowd->add_static(BoxShapeSettings(Vec3(*half)), Vec3(*center));
}

void jolt_add_heights(Crowd *crowd, const float *heights, uint32 side) {
    crowd->add_static(HeightFieldShapeSettings(heights, Vec3::sZero(), Vec3::sReplicate(1), side), Vec3::sZero());
}

void jolt_add_triangles(Crowd *crowd, const Float3 *corners, size_t count) {
    TriangleList triangles;
    for (size_t at = 0; at < 3 * count; at += 3) {
        triangles.emplace_back(corners[at], corners[at + 1], corners[at + 2]);
    }
    MeshShapeSettings mesh(triangles);
    mesh.mMaxTrianglesPerLeaf = 4;
    crowd->add_static(mesh, Vec3::sZero());
}

void jolt_add_walkers(Crowd *crowd, const Float3 *feet, size_t count, bool are_boxes) {
    crowd->physics.OptimizeBroadPhase();
    CharacterVirtualSettings settings;
    if (are_boxes) {
        settings.mShape = new BoxShape(Vec3(kHalfWidth, kHalfHeight, kHalfWidth));
    } else {
        settings.mShape = new CapsuleShape(kHalfHeight - kHalfWidth, kHalfWidth);
    }
    settings.mShapeOffset = Vec3(0, kHalfHeight, 0);
    settings.mSupportingVolume = Plane(Vec3::sAxisY(), -kHalfWidth);
    settings.mMaxSlopeAngle = DegreesToRadians(45.1f);
    settings.mBackFaceMode = EBackFaceMode::IgnoreBackFaces;
    settings.mPredictiveContactDistance = 0.05f;
    for (size_t at = 0; at < count; at++) {
        crowd->walkers.push_back(new CharacterVirtual(&settings, Vec3(feet[at]), Quat::sIdentity(), &crowd->physics));
    }
}

// `wishes` has an X and a Z velocity for each walker.
void jolt_step(Crowd *crowd, const float *wishes, float dt) {
    CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mStickToFloorStepDown = Vec3(0, -kStepHeight, 0);
    settings.mWalkStairsStepUp = Vec3(0, kStepHeight, 0);
    for (CharacterVirtual *walker : crowd->walkers) {
        bool is_grounded = walker->GetGroundState() == CharacterBase::EGroundState::OnGround;
        Vec3 velocity = walker->GetLinearVelocity();
        Vec3 change(wishes[0] - velocity.GetX(), 0, wishes[1] - velocity.GetZ());
        float most = (is_grounded ? kGroundAcceleration : kAirAcceleration) * dt;
        velocity += change * (most / max(change.Length(), most));
        velocity.SetY(is_grounded ? 0 : velocity.GetY() - kGravity * dt);
        walker->SetLinearVelocity(velocity);
        walker->ExtendedUpdate(dt, Vec3(0, -kGravity, 0), settings, {}, {}, {}, {}, crowd->scratch);
        wishes += 2;
    }
}

void jolt_positions(const Crowd *crowd, Float3 *feet) {
    for (const CharacterVirtual *walker : crowd->walkers) {
        walker->GetPosition().StoreFloat3(feet++);
    }
}

}  // extern "C"

}  // namespace shim
