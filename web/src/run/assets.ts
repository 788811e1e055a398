/** The files and images that a program names by address. Each is fetched only once the user has agreed to it. */

import type { Outline } from "../compiler/answers";
import type { Asset } from "../compiler/launch";

const SIZE_LIMIT = 32 << 20;

export interface WantedAsset {
  url: string;
  image: boolean;
}

const loaded = new Map<string, Asset>();

function wanted({ adjustable }: Outline): WantedAsset[] {
  return adjustable.flatMap((item) => ("asset" in item ? [item.asset] : []));
}

export function missingAssets(outline: Outline): WantedAsset[] {
  return wanted(outline).filter(({ url }) => !loaded.has(url));
}

export function assetsFor(outline: Outline): Record<string, Asset> {
  const urls = new Set(wanted(outline).map(({ url }) => url));
  return Object.fromEntries([...loaded].filter(([url]) => urls.has(url)));
}

export async function loadAsset({ url, image }: WantedAsset, signal: AbortSignal): Promise<void> {
  const response = await fetch(url, { signal, credentials: "omit" }).catch((cause: unknown) => {
    throw new Error(
      `${url} could not be fetched. It must use https, and its server must allow other sites to read it.`,
      { cause },
    );
  });
  if (!response.ok) throw new Error(`${url} could not be fetched: its server answered ${response.status}.`);
  const blob = await response.blob();
  if (blob.size > SIZE_LIMIT) throw new Error(`${url} is over the limit of ${SIZE_LIMIT >> 20} MiB.`);
  loaded.set(url, image ? await decodeImage(blob) : { bytes: new Uint8Array(await blob.arrayBuffer()) });
}

async function decodeImage(blob: Blob): Promise<Asset> {
  const bitmap = await createImageBitmap(blob, { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const pen = new OffscreenCanvas(width, height).getContext("2d");
  pen?.drawImage(bitmap, 0, 0);
  return { bytes: new Uint8Array(pen?.getImageData(0, 0, width, height).data ?? []), size: [width, height] };
}
