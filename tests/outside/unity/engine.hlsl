// The names that every pipeline has, with their types. The bodies mean nothing.
#ifndef ENGINE_DECLARATIONS
#define ENGINE_DECLARATIONS

#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;

#ifdef INSTANCING_ON
static uint fake_instance;
#define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;
#define UNITY_SETUP_INSTANCE_ID(input) fake_instance = input.instanceID
#define UNITY_TRANSFER_INSTANCE_ID(input, output) output.instanceID = input.instanceID
#define UNITY_INSTANCING_BUFFER_START(name) struct FakeInstance {
#define UNITY_INSTANCING_BUFFER_END(name) }; cbuffer FakeInstances { FakeInstance name[2]; };
#define UNITY_ACCESS_INSTANCED_PROP(name, field) name[fake_instance].field
#else
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_ACCESS_INSTANCED_PROP(name, field) field
#endif

float4 _Time, unity_DeltaTime;

half3 UnpackNormal(half4 texel) { return texel.xyz; }

#endif
