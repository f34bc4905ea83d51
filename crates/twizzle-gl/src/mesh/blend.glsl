#define BLENDED

// Lists, wrapped into the rows of textures.
uniform highp usampler2D entry_starts; // for each vertex, and one more
uniform highp sampler2D entries;       // a position delta and its slot, a normal delta, and any two tilts
uniform highp sampler2D slot_weights;
uniform int first_vertex;

ivec2 wrapped(int index, int width) {
    return ivec2(index & (width - 1), index / width);
}

void blend(inout vec3 position, inout vec3 normal) {
    int vertex = first_vertex + gl_VertexID;
    int start = int(texelFetch(entry_starts, wrapped(vertex, STARTS_WIDTH), 0).r);
    int end = int(texelFetch(entry_starts, wrapped(vertex + 1, STARTS_WIDTH), 0).r);
    vec3 tilt_u = vec3(0.0);
    vec3 tilt_v = vec3(0.0);
    for (int entry = start; entry < end; entry++) {
        ivec2 place = wrapped(ENTRY_TEXELS * entry, ENTRIES_WIDTH);
        vec4 delta = texelFetch(entries, place, 0);
        float weight = texelFetch(slot_weights, wrapped(int(delta.w), WEIGHTS_WIDTH), 0).r;
        if (weight != 0.0) {
            position += weight * delta.xyz;
            normal += weight * texelFetch(entries, place + ivec2(1, 0), 0).xyz;
#if ENTRY_TEXELS == 4
            tilt_u += weight * texelFetch(entries, place + ivec2(2, 0), 0).xyz;
            tilt_v += weight * texelFetch(entries, place + ivec2(3, 0), 0).xyz;
#endif
        }
    }
    normal += cross(tilt_u, tilt_v);
    normal *= inversesqrt(max(dot(normal, normal), 1e-30));
}
