struct $NameParameters {
$MEMBERS}

struct $NameVertex { position: vec3f, normal: vec3f, tangent: vec3f }

fn $name_position(parameters: $NameParameters, position: vec3f$DECLARED) -> vec3f {
    var moved: $NameVertex;
$POSITION    return moved.position;
}

fn $name_vertex(parameters: $NameParameters, position: vec3f, normal: vec3f, tangent: vec3f$DECLARED) -> $NameVertex {
    var moved: $NameVertex;
$VERTEX    return moved;
}

fn $name_normal(parameters: $NameParameters, position: vec3f, normal: vec3f$DECLARED) -> vec3f {
    return $name_vertex(parameters, position, normal, vec3f()$PASSED).normal;
}
$WITH_BLOCK
fn $name_uniform() -> $NameParameters {
    return $NameParameters($LOADS);
}

fn $name_deform(vertex: $NameVertex$DECLARED) -> $NameVertex {
    return $name_vertex($name_uniform(), vertex.position, vertex.normal, vertex.tangent$PASSED);
}
