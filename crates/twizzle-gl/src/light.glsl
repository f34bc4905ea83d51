// A photographer's studio that moves with the camera. Directions are in the camera's space.

vec3 to_linear(vec3 srgb) {
    return mix(srgb / 12.92, pow((max(srgb, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 to_srgb(vec3 light) {
    return mix(light * 12.92, 1.055 * pow(max(light, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

// Scaled first, so that models of any size stay within a float's range.
vec3 direction(vec3 vector) {
    vec3 size = abs(vector);
    return normalize(vector / max(max(size.x, size.y), max(size.z, 1e-30)) + 1e-12);
}

vec3 toward_eye(vec3 position, mat4 projection) {
    return projection[3][3] == 0.0 ? direction(-position) : vec3(0.0, 0.0, 1.0);
}

const vec3 KEY = vec3(-0.48, 0.6, 0.64);
const vec3 FILL = vec3(0.8, 0.0, 0.6);
const vec3 RIM = vec3(0.6, 0.48, -0.64);

vec3 diffuse_light(vec3 color, vec3 normal) {
    // No real paint is pure white, and one that was would burn out and hide the shape.
    color *= 1.0 - 0.3 * min(min(color.r, color.g), min(color.b, 1.0));
    float key = max(dot(normal, KEY) * 0.85 + 0.15, 0.0);
    vec3 ambient = mix(vec3(0.09, 0.08, 0.08), vec3(0.17, 0.19, 0.23), normal.y * 0.5 + 0.5);
    return color * (ambient + key * vec3(0.8, 0.77, 0.72) + max(dot(normal, FILL), 0.0) * vec3(0.14, 0.16, 0.2)
        + max(dot(normal, RIM), 0.0) * 0.2);
}

// A round lamp seen in a mirror, blurred by roughness but as bright in total.
float lamp(vec3 ray, vec3 toward, float size, float blur) {
    float off = length(ray - toward);
    float spread = size / (size + blur * 0.6);
    return (1.0 - smoothstep(size - blur, size + blur * 1.6, off)) * spread * spread;
}

vec3 reflected_light(vec3 normal, vec3 to_eye, float gloss) {
    vec3 ray = reflect(-to_eye, normal);
    float blur = mix(0.9, 0.035, gloss);
    vec3 room = vec3(0.5, 0.55, 0.7) * smoothstep(-0.4, 1.0, ray.y)
        + vec3(17.0, 16.3, 15.0) * lamp(ray, KEY, 0.36, blur)
        + vec3(5.0, 6.0, 8.0) * lamp(ray, FILL, 0.22, blur)
        + vec3(6.0) * lamp(ray, RIM, 0.4, blur);
    float grazing = pow(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), 5.0);
    return room * (0.04 + 0.6 * gloss * grazing);
}

// A metal shows only the room, so it gets walls and a floor too, and softer lamps.
vec3 metal_light(vec3 color, vec3 normal, vec3 to_eye, float roughness) {
    vec3 ray = reflect(-to_eye, normal);
    float blur = mix(0.04, 0.9, roughness);
    vec3 walls = mix(vec3(0.1, 0.09, 0.08), vec3(0.42, 0.46, 0.54), smoothstep(-0.15 - blur, -0.1 + blur, ray.y));
    vec3 room = walls * (0.8 + 0.3 * ray.z)
        + vec3(4.6, 4.4, 4.0) * lamp(ray, KEY, 0.42, blur)
        + vec3(1.5, 1.7, 2.1) * lamp(ray, FILL, 0.3, blur)
        + vec3(2.0) * lamp(ray, RIM, 0.4, blur);
    float grazing = pow(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), 5.0);
    vec3 mirrored = room * mix(color, vec3(1.0), grazing * (1.0 - roughness));
    return mix(mirrored, diffuse_light(color, normal), roughness * roughness);
}

// Rolls highlights off instead of clipping them.
vec3 expose(vec3 light) {
    vec3 over = max(light - 0.8, 0.0);
    return to_srgb(min(light, 0.8) + 0.2 * over / (over + 0.2));
}
