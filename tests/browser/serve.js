import { serve } from "./site.js";

await serve(Number(process.argv[2]));
