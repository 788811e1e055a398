// The attributes that tell the playground how to fill resources and when to run kernels.

#for NAME; TARGET; FIELDS; DOC
# ZEROS; Var; int count; Fills the buffer with this many zeroed elements.
# RAND; Var; int count; Fills the buffer with this many floats, uniform between 0 and 1.
# DATA; Var; String url; Fills the buffer with the bytes of a file.
# BLACK; Var; int width, int height; Makes the texture black, at this size.
# BLACK_3D; Var; int width, int height, int depth; Makes the 3D texture black, at this size.
# BLACK_SCREEN; Var; float widthScale, float heightScale; Makes the texture black, at this multiple of the canvas size.
# URL; Var; String url; Fills the texture with an image.
# VIEW_OF; Var; String buffer; Makes the buffer a second name for an earlier one, as a vertex shader needs to read what a kernel writes.
# KEY; Var; String name; Sets the uniform to 1 while the key with this code or name is down.
# SLIDER; Var; float initial, float least, float greatest; Sets the uniform from a slider.
# COLOR_PICK; Var; float red, float green, float blue; Sets the uniform from a colour picker.
# CALL; Function; int x, int y, int z; Runs the kernel on every frame, over this many threads.
# CALL_SIZE_OF; Function; String resource; Runs the kernel on every frame, with a thread for each element of a resource.
# CALL_INDIRECT; Function; String buffer, int byteOffset; Runs the kernel on every frame, with group counts from a buffer.
# MESH; Function; String shape; Gives the vertex shader a "screen", "triangle", "plane", "cube", "sphere", "torus" or "knot".
# VERTICES; Function; int count; Runs the vertex shader over this many vertices, three to a triangle, with no mesh.
# INSTANCES; Function; int count; Draws this many instances with the vertex shader.
# BLEND; Function; String mode; Mixes the fragment shader's colour into the picture: "opaque", "alpha" or "add".
/// $DOC
[__AttributeUsage(_AttributeTargets.$TARGET)] struct playground_${NAME}Attribute
{
    #for FIELD in $FIELDS
    $FIELD;
    #end
}
#end

#for NAME; TARGET; DOC
# SAMPLER; Var; Makes the sampler linear and repeating.
# TIME; Var; Sets the uniform to the seconds since the first frame.
# FRAME_ID; Var; Sets the uniform to the number of the frame, from 0.
# MOUSE_POSITION; Var; Sets the uniform's `xy` to the pixel under the held button and `abs(zw)` to that of the last click.
# CALL_ONCE; Function; Runs the kernel on the first frame only.
/// $DOC
[__AttributeUsage(_AttributeTargets.$TARGET)] struct playground_${NAME}Attribute {}
#end
