// Drawing on the playground's canvas.

/// The picture that the playground shows.
[playground::BLACK_SCREEN(1.0, 1.0)] [format("rgba8")] WTexture2D<float4> outputTexture;

/// Stores the colour that `shade` gives for the canvas's size, unless the location is off the canvas.
void drawPixel<F : IFunc<float4, int2>>(uint2 location, F shade)
{
    uint width, height;
    outputTexture.GetDimensions(width, height);
    if (location.x < width && location.y < height) outputTexture.Store(location, shade(int2(width, height)));
}
