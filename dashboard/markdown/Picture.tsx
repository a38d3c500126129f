import { useState } from "react";

/** An attachment in a text. One that is no raster image, or is gone, shows as its name. */
export function Picture({ src, alt }: { src: string; alt: string }) {
  const [failed, setFailed] = useState<string>();
  return (
    <a className="picture" href={src} target="_blank" rel="noopener">
      {failed === src ? alt : <img src={src} alt={alt} loading="lazy" onError={() => setFailed(src)} />}
    </a>
  );
}
