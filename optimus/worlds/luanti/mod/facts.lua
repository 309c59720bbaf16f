-- The engine's rules as plain facts: items, nodes, recipes and ores.

local NOT_THINGS = {[""] = true, air = true, ignore = true, unknown = true}

local function sorted_keys(map)
	local keys = {}
	for key in pairs(map) do
		if not NOT_THINGS[key] then
			keys[#keys + 1] = key
		end
	end
	table.sort(keys)
	return keys
end

local function counted(stack)
	stack = ItemStack(stack)
	return {stack:get_name(), stack:get_count()}
end

local function positive(number)
	return number > 0 and number or nil
end

-- On ordinary nodes. Each level that a node is harder costs three times the wear.
local function uses(definition)
	local most = 0
	for _, ability in pairs(definition.tool_capabilities and definition.tool_capabilities.groupcaps or {}) do
		most = math.max(most, (ability.uses or 20) * 3 ^ (ability.maxlevel or 1))
	end
	return most
end

local function item_facts(name)
	local definition, groups = minetest.registered_items[name], {}
	for _, group in ipairs(sorted_keys(definition.groups)) do
		groups[#groups + 1] = definition.groups[group] ~= 0 and group or nil
	end
	return {
		stack = definition.stack_max,
		uses = positive(uses(definition)),
		burn = positive(optimus.burn_seconds(name)),
		groups = groups,
	}
end

local function dig_seconds(groups, tool)
	local digging = minetest.get_dig_params(groups, ItemStack(tool):get_tool_capabilities())
	return digging.diggable and digging.time or nil
end

-- The rolls are tried in order, until `most` of them have come up.
local function drop_facts(name, drop)
	if type(drop) ~= "table" then
		return {rolls = drop ~= "" and {{rarity = 1, items = {counted(drop or name)}}} or nil}
	end
	local rolls = {}
	for index, roll in ipairs(drop.items or {}) do
		rolls[index] = {rarity = roll.rarity or 1, items = {}}
		for place, stack in ipairs(roll.items) do
			rolls[index].items[place] = counted(stack)
		end
	end
	return {most = drop.max_items, rolls = rolls}
end

local function node_facts(name)
	local definition = minetest.registered_nodes[name]
	local facts = {drop = drop_facts(name, definition.drop)}
	if definition.diggable then
		facts.hand, facts.tools = dig_seconds(definition.groups, ""), {}
		for _, tool in ipairs(sorted_keys(minetest.registered_tools)) do
			local seconds = dig_seconds(definition.groups, tool)
			facts.tools[tool] = seconds ~= facts.hand and seconds or nil -- where a tool fails, the hand digs
		end
	end
	return facts
end

local function members(wanted, names)
	local found = {}
	for _, name in ipairs(names) do
		found[#found + 1] = optimus.satisfies(name, wanted) and name or nil
	end
	return found
end

-- Nothing for a recipe that the engine lists but does not honour.
local function recipe_facts(product, recipe, names)
	local takes, by_wanted = {}, {}
	for cell = 1, 9 do
		local wanted = recipe.items[cell]
		if wanted and not by_wanted[wanted] then
			by_wanted[wanted] = {items = members(wanted, names), count = 0}
			takes[#takes + 1] = by_wanted[wanted]
		end
		if wanted then
			by_wanted[wanted].count = by_wanted[wanted].count + 1
		end
	end
	local output, returned = optimus.try_recipe(recipe, function(wanted) return by_wanted[wanted].items[1] end)
	for index, stack in ipairs(returned) do
		returned[index] = counted(stack)
	end
	if output.item:get_name() == product then
		return {count = output.item:get_count(), takes = takes, seconds = positive(output.time), returns = returned}
	end
end

local function ore_facts()
	local ores = {}
	for _, ore in pairs(minetest.registered_ores) do
		if ore.ore_type == "scatter" then
			ores[ore.ore] = ores[ore.ore] or {}
			local band = {low = ore.y_min, high = ore.y_max, size = ore.clust_num_ores, scarcity = ore.clust_scarcity}
			table.insert(ores[ore.ore], band)
		end
	end
	for _, bands in pairs(ores) do
		table.sort(bands, function(a, b) return a.high > b.high end)
	end
	return ores
end

function optimus.commands.facts()
	local names, items, nodes, recipes = sorted_keys(minetest.registered_items), {}, {}, {}
	for _, name in ipairs(names) do
		items[name] = item_facts(name)
		nodes[name] = minetest.registered_nodes[name] and node_facts(name)
		recipes[name] = {}
		for _, recipe in ipairs(minetest.get_all_craft_recipes(name) or {}) do
			recipes[name][#recipes[name] + 1] = recipe_facts(name, recipe, names)
		end
	end
	local engine = {version = minetest.get_version().string}
	return {engine = engine, items = items, nodes = nodes, recipes = recipes, ores = ore_facts()}
end
