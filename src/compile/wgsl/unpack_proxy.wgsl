    {
        // The X and Z axes, turned by the quaternion.
        let q = vertex.tangent;
        let tangent = vec3f(1.0, 0.0, 0.0) + 2.0 * cross(q.xyz, vec3f(q.w, q.z, -q.y));
        let normal = vec3f(0.0, 0.0, 1.0) + 2.0 * cross(q.xyz, vec3f(q.y, -q.x, q.w));
        out.normal = unit((vec4f(normal, 0.0) * scene.world_to_object).xyz);
        out.tangent = vec4f(unit((scene.object_to_world * vec4f(tangent, 0.0)).xyz), sign(vertex.normal.z));
        out.uv01 = vec4f(vertex.normal.xy, vertex.uv1);
        out.numbers.x = abs(vertex.normal.z) - 1.0;
    }
