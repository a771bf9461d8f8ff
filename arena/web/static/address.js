// Fills in the site's address. Behind a proxy, only the browser knows it.
"use strict";
for (const place of document.querySelectorAll(".address")) place.textContent = new URL(".", location.origin + location.pathname).href;
