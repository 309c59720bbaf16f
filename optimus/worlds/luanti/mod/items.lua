-- What the engine knows about items, in the form that both the verbs and the dump of facts need.

function optimus.real_name(name)
	return ItemStack(name):get_name() -- resolves aliases
end

function optimus.is_group(wanted)
	return wanted:sub(1, 6) == "group:"
end

-- A recipe asks for an item, or for any member of some groups, as in "group:dye,color_red".
function optimus.satisfies(name, wanted)
	if not optimus.is_group(wanted) then
		return name == optimus.real_name(wanted)
	end
	for _, group in ipairs(wanted:sub(7):split(",")) do
		if minetest.get_item_group(name, group) == 0 then
			return false
		end
	end
	return true
end

-- What comes of a recipe's grid when `choose` picks the item for each cell, and what is handed back.
function optimus.try_recipe(recipe, choose)
	local grid = {}
	for cell = 1, 9 do
		grid[cell] = recipe.items[cell] and choose(recipe.items[cell], cell) or ""
	end
	local width = recipe.width > 0 and recipe.width or 3
	local output, left = minetest.get_craft_result({method = recipe.method, width = width, items = grid})
	local returned = output.replacements
	for _, stack in ipairs(left.items) do
		if not stack:is_empty() then
			returned[#returned + 1] = stack
		end
	end
	return output, returned
end

function optimus.cooked(name)
	return (minetest.get_craft_result({method = "cooking", width = 1, items = {name}}))
end

function optimus.burn_seconds(name)
	return minetest.get_craft_result({method = "fuel", width = 1, items = {name}}).time
end

-- Ends a verb that the rules do not allow. `reason` has a {} for each item, which the caller names in its own terms.
function optimus.refuse(reason, ...)
	error({reason = reason, items = {...}})
end
