// The exact pixels of one case, from the script that pixel_script.cpp writes.

let awaitedPixels = null;

/** What that script calls. One that arrives after its case was left is dropped. */
function receivePixels(index, packed) {
    if (awaitedPixels?.index === index) awaitedPixels.resolve(packed);
}

class Values {
    #test;
    #packed;
    #bands = new Map();

    constructor(test) {
        this.#test = test;
    }

    /** The channels of "expected" or "actual" at a pixel, or null if the image has no such pixel. */
    async at(side, x, y) {
        const picture = this.#test.pictures[side];
        if (!picture || x >= picture.width || y >= picture.height) return null;
        const packed = await (this.#packed ??= this.#load());
        const band = packed[side].bands.findLastIndex(({top}) => top <= y);
        const view = new DataView((await this.#band(packed, side, band)).buffer);
        const first = ((y - packed[side].bands[band].top) * picture.width + x) * picture.channels;
        const read = {1: view.getUint8, 2: view.getUint16, 4: view.getFloat32}[picture.bytes];
        return Array.from({length: picture.channels}, (_, channel) =>
            read.call(view, (first + channel) * picture.bytes, packed.littleEndian));
    }

    /** A canvas that shows a side with its colours multiplied by `factor`, and that a Painter takes for an Image. */
    async exposed(side, factor) {
        const {width, height, channels, bytes, opacity, premultiplied} = this.#test.pictures[side];
        const packed = await (this.#packed ??= this.#load());
        const pixels = new ImageData(width, height);
        const scale = {1: 1, 2: 1 / 257, 4: 255}[bytes];
        let out = 0;
        for (const band of packed[side].bands.keys()) {
            const view = new DataView((await this.#band(packed, side, band)).buffer);
            const read = {1: view.getUint8, 2: view.getUint16, 4: view.getFloat32}[bytes];
            for (let first = 0; first < view.byteLength; first += channels * bytes) {
                const code = (channel) => scale * read.call(view, first + channel * bytes, packed.littleEndian);
                const alpha = opacity ? code(channels - 1) : 255;
                const gain = premultiplied && alpha > 0 ? (factor * 255) / alpha : factor;
                for (let c = 0; c < 3; ++c) pixels.data[out++] = gain * code(channels < 3 ? 0 : c);
                pixels.data[out++] = alpha;
            }
        }
        const canvas = Object.assign(element("canvas"), {width, height, complete: true});
        canvas.getContext("2d").putImageData(pixels, 0, 0);
        return canvas;
    }

    #load() {
        return new Promise((resolve, reject) => {
            awaitedPixels = {index: this.#test.index, resolve};
            const script = element("script");
            script.src = this.#test.pictures.values;
            script.onload = script.onerror = () => {
                script.remove();
                reject(new Error(`Cannot load ${this.#test.pictures.values}: keep the report's folder whole.`));
            };
            document.head.append(script);
        });
    }

    #band(packed, side, band) {
        const key = side + band;
        if (!this.#bands.has(key)) this.#bands.set(key, this.#unpack(packed, side, band));
        return this.#bands.get(key);
    }

    async #unpack(packed, side, band) {
        const text = atob(packed[side].bands[band].data);
        const deflated = new Uint8Array(text.length);
        for (let i = 0; i < text.length; ++i) deflated[i] = text.charCodeAt(i);
        const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
        const bytes = new Uint8Array(await new Response(stream).arrayBuffer());

        const picture = this.#test.pictures[side];
        const {relative} = packed[side];
        const guesses = relative ? await this.#band(packed, "expected", band) : bytes;
        const lag = relative ? 0 : picture.channels * picture.bytes;
        for (let i = lag; i < bytes.length; ++i) bytes[i] += guesses[i - lag];
        return bytes;
    }
}
