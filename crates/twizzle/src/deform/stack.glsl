struct $NameParameters {
$MEMBERS};

struct $NameVertex { vec3 position; vec3 normal; vec3 tangent; };

vec3 $name_position($NameParameters parameters, vec3 position$DECLARED) {
    $NameVertex moved;
$POSITION    return moved.position;
}

$NameVertex $name_vertex($NameParameters parameters, vec3 position, vec3 normal, vec3 tangent$DECLARED) {
    $NameVertex moved;
$VERTEX    return moved;
}

vec3 $name_normal($NameParameters parameters, vec3 position, vec3 normal$DECLARED) {
    return $name_vertex(parameters, position, normal, vec3(0.0)$PASSED).normal;
}
$WITH_BLOCK
$NameParameters $name_uniform() {
    return $NameParameters($LOADS);
}

void $name_deform(inout vec3 position, inout vec3 normal, inout vec3 tangent$DECLARED) {
    $NameVertex moved = $name_vertex($name_uniform(), position, normal, tangent$PASSED);
    position = moved.position;
    normal = moved.normal;
    tangent = moved.tangent;
}

void $name_deform(inout vec3 position, inout vec3 normal$DECLARED) {
    vec3 tangent = vec3(0.0);
    $name_deform(position, normal, tangent$PASSED);
}
