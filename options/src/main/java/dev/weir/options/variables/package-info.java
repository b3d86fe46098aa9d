/** The variables of DataWorks, DataX and DataArts, evaluated at a plan time. */
@NullMarked
package dev.weir.options.variables;

import org.jspecify.annotations.NullMarked;
