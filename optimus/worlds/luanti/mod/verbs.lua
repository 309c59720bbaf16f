-- The item verbs: what a player does in the inventory's dialog. The first slot is the hand.

local verbs = {smelt = optimus.smelt}

local function find(player, item)
	for index, stack in ipairs(player:get_inventory():get_list("main")) do
		if stack:get_name() == item then
			return index, stack
		end
	end
	optimus.refuse("no {} in the inventory", item)
end

function verbs.discard(player, item)
	player:get_inventory():set_stack("main", (find(player, item)), "")
end

function verbs.equip(player, item)
	local index, stack = find(player, item)
	player:get_inventory():set_stack("main", index, player:get_wielded_item())
	player:set_wielded_item(stack)
end

-- Takes an item out of `stacks` for each cell of the recipe. Returns them by cell, or nil and what is lacking.
local function pay(recipe, stacks)
	local paid = {}
	for _, for_groups in ipairs({false, true}) do -- a group must not take what another cell asks for by name
		for cell, wanted in pairs(recipe.items) do
			if optimus.is_group(wanted) == for_groups then
				for _, stack in ipairs(stacks) do
					if not paid[cell] and optimus.satisfies(stack:get_name(), wanted) then
						paid[cell] = stack:take_item()
					end
				end
				if not paid[cell] then
					return nil, wanted
				end
			end
		end
	end
	return paid
end

local function cells_with(wanted, recipe)
	local count = 0
	for _, each in pairs(recipe.items) do
		count = count + (each == wanted and 1 or 0)
	end
	return count
end

function verbs.craft(player, item)
	local inventory, refusal = player:get_inventory(), nil
	for _, recipe in ipairs(minetest.get_all_craft_recipes(item) or {}) do
		if recipe.method == "normal" then
			local stacks = inventory:get_list("main")
			local paid, lacking = pay(recipe, stacks)
			if paid then
				local output, returned = optimus.try_recipe(recipe, function(_, cell) return paid[cell] end)
				if output.item:get_name() == item then
					inventory:set_list("main", stacks)
					return minetest.handle_node_drops(player:get_pos(), {output.item, unpack(returned)}, player)
				end
			else
				refusal = refusal or {"{} needs " .. cells_with(lacking, recipe) .. " {}", item, lacking}
			end
		end
	end
	optimus.refuse(unpack(refusal or {"no way to craft {}", item}))
end

local function aimed_node(player)
	local eye = optimus.eye(player)
	local reach = minetest.registered_items[""].range or 4
	return minetest.raycast(eye, eye + player:get_look_dir() * reach, false, false):next()
end

local function occupies(player, pos)
	local box, offset = player:get_properties().collisionbox, pos - player:get_pos()
	for axis = 1, 3 do
		if offset[axis] - 0.495 >= box[axis + 3] or offset[axis] + 0.495 <= box[axis] then
			return false
		end
	end
	return true
end

function verbs.place(player, item)
	local index, stack = find(player, item)
	local definition = stack:get_definition()
	if definition.type ~= "node" and definition.on_place == minetest.craftitemdef_default.on_place then
		optimus.refuse("{} cannot be placed in this world", item)
	end
	local aimed = aimed_node(player) or optimus.refuse("no block within reach to place against")
	local gives_way = minetest.registered_nodes[minetest.get_node(aimed.under).name].buildable_to
	-- Only the client checks this, so the server would wall the player in.
	if definition.walkable and occupies(player, gives_way and aimed.under or aimed.above) then
		optimus.refuse("that cell is not free")
	end
	local before = stack:to_string()
	local left = definition.on_place(stack, player, aimed) or stack
	if left:to_string() == before then
		optimus.refuse("{} cannot go there", item)
	end
	player:get_inventory():set_stack("main", index, left)
end

-- Returns the refusals.
function optimus.commands.verbs(player, request)
	local refusals = {}
	for _, pair in ipairs(request.verbs) do
		local verb, item = unpack(pair)
		local succeeded, refusal = pcall(verbs[verb] or function() optimus.refuse("this world lacks it") end, player, item)
		if not succeeded then
			assert(type(refusal) == "table", refusal)
			refusal.verb = verb
			refusals[#refusals + 1] = refusal
		end
	end
	return refusals
end
