// One process runs all tests, so that they share a browser.

import "./views.test";
import "./filters.test";
import "./roofline.test";
import "./compare.test";
import "./traces.test";
import "./names.test";
